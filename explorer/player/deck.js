// Once in a deck of reveal.js: its keys step through the PCC Explorer players of a slide.
addEventListener("DOMContentLoaded", () => {
  if (!window.Reveal || window.pccPlayers) return;
  const players = (window.pccPlayers = new WeakSet());
  const keys = { PageDown: 1, ArrowRight: 1, " ": 1, PageUp: -1, ArrowLeft: -1 };
  const frames = () =>
    [...(Reveal.getCurrentSlide()?.querySelectorAll("iframe") ?? [])].map((it) => it.contentWindow);
  const send = (frame, pcc) => frame?.postMessage({ pcc }, "*");
  // A press goes to each player in turn. One that has no step left passes it on.
  const nextInLine = (way, after) => {
    const line = frames().filter((frame) => players.has(frame));
    if (way < 0) line.reverse();
    return line[line.indexOf(after) + 1];
  };
  let place = "start";
  const arrive = ({ previousSlide: before }) => {
    const slides = Reveal.getSlides();
    place = slides.indexOf(before) > slides.indexOf(Reveal.getCurrentSlide()) ? "end" : "start";
    frames().forEach((frame) => send(frame, place));
  };
  const onKey = (event) => {
    const way = event.shiftKey || event.altKey || Reveal.isOverview() ? 0 : keys[event.key];
    if (!way || !nextInLine(way) || (way < 0 && Reveal.availableFragments().prev)) return;
    event.preventDefault();
    event.stopPropagation();
    send(nextInLine(way), way > 0 ? "next" : "previous");
  };
  addEventListener("message", ({ source, data }) => {
    if (!data?.pcc || !frames().includes(source)) return;
    players.add(source);
    const way = { next: 1, previous: -1 }[data.pcc];
    if (data.pcc === "ready") send(source, place);
    else if (way && nextInLine(way, source)) send(nextInLine(way, source), data.pcc);
    else if (way) Reveal[way > 0 ? "next" : "prev"]();
  });
  addEventListener("keydown", onKey, true);
  Reveal.on("ready", arrive);
  Reveal.on("slidechanged", arrive);
  if (Reveal.isReady()) arrive({});
});
