"""What h_box needs: for each kind of link, bounds on its scores while some labels are open."""
