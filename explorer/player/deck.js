// Once in a deck of reveal.js: its keys step through the PCC Explorer players of a slide.
addEventListener("DOMContentLoaded", () => {
  if (!window.Reveal || window.pccPlayers) return;
  const players = (window.pccPlayers = new WeakSet());
  const keys = { 34: "next", 39: "next", 32: "next", 33: "previous", 37: "previous" };
  const audience = /receiver/.test(location.search) && top.opener; // if this is the speaker view
  const frames = () => [...(Reveal.getCurrentSlide()?.querySelectorAll("iframe") ?? [])];
  const send = (frame, pcc) => frame.contentWindow?.postMessage({ pcc }, "*");
  const isPlayer = (frame) => players.has(frame.contentWindow);
  // A press goes to each player in turn. One that has no step left passes it on.
  const pass = (pcc, from) => {
    const line = frames().filter((it) => isPlayer(it) && !it.closest(".fragment:not(.visible)"));
    const isBack = pcc === "previous";
    if (isBack) line.reverse();
    const to = line[line.indexOf(from) + 1];
    const isForDeck = Reveal.isOverview() || (isBack && Reveal.availableFragments().prev);
    if (to && !isForDeck) send(to, pcc);
    else if (!audience) Reveal[isBack ? "prev" : "next"]();
  };
  const onKey = ({ keyCode }) => {
    if (audience)
      audience.postMessage(JSON.stringify({ method: "triggerKey", args: [keyCode] }), "*");
    pass(keys[keyCode]);
  };
  const bindKeys = () => {
    const change = frames().some(isPlayer) ? Reveal.addKeyBinding : Reveal.removeKeyBinding;
    for (const key in keys) change(key, onKey);
  };
  let place = "start";
  const arrive = ({ previousSlide: before }) => {
    const slides = Reveal.getSlides();
    place = slides.indexOf(before) > slides.indexOf(Reveal.getCurrentSlide()) ? "end" : "start";
    frames().forEach((frame) => send(frame, place));
    bindKeys();
  };
  addEventListener("message", ({ source, data }) => {
    const frame = frames().find((it) => it.contentWindow === source);
    if (!frame || !data?.pcc) return;
    players.add(source);
    bindKeys();
    if (data.pcc === "ready") send(frame, place);
    if (data.pcc === "next" || data.pcc === "previous") pass(data.pcc, frame);
  });
  Reveal.on("ready", arrive);
  Reveal.on("slidechanged", arrive);
  if (Reveal.isReady()) arrive({});
});
