"""From a trace to all the numbers that its picture shows."""
