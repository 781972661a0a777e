// Keeps the projector and the speaker view on the same step and slider values.
// The speaker view is this file with ?speaker. Two windows on file: URLs have
// different origins, so they communicate only through postMessage.

const isSpeakerView = new URLSearchParams(location.search).has("speaker");
const HEARTBEAT_INTERVAL = 250; // ms

let peer = isSpeakerView ? opener : null;
// Identifies one page load of the projector. A speaker view receives it on connection.
let loadId = isSpeakerView ? null : performance.timeOrigin;
let isApplyingState = false;
const views = new Map(); // the running Vega views, by explorer index
const signalValues = {}; // the changed signals, by explorer index and signal name

function sendMessage(content) {
  peer?.postMessage({ loadId, ...content }, location.protocol === "file:" ? "*" : "/");
}

function getSharedState() {
  const { overview, ...state } = Reveal.getState(); // each window has its own overview
  return state;
}

function applySignalValues(index) {
  const view = views.get(index);
  if (!view) return;
  for (const [name, value] of Object.entries(signalValues[index] ?? {})) view.signal(name, value);
  view.runAsync();
}

// Shares each signal that is bound to an input. A dragged point sets such a signal too.
function synchroniseExplorer(element, view) {
  const index = String([...document.querySelectorAll(".slides .explorer")].indexOf(element));
  const { signals = [], params = [] } = JSON.parse(element.dataset.spec);
  for (const { name, bind, select } of [...signals, ...params]) {
    if (!bind?.input || select) continue;
    view.addSignalListener(name, (_, value) => {
      if (signalValues[index]?.[name] === value) return; // the peer has set it
      (signalValues[index] ??= {})[name] = value;
      sendMessage({ signals: { [index]: { [name]: value } } });
    });
  }
  views.set(index, view);
  applySignalValues(index);
}

function applyMessage({ state, signals = {} }) {
  if (state) {
    isApplyingState = true;
    Reveal.setState(state);
    isApplyingState = false;
  }
  for (const [index, values] of Object.entries(signals)) {
    signalValues[index] = { ...signalValues[index], ...values };
    applySignalValues(index);
  }
}

function receiveOnProjector({ source, data }) {
  if (source?.opener !== window) return;
  peer = source;
  if (data.loadId === loadId) applyMessage(data);
  else sendMessage({ pathname: location.pathname, state: getSharedState(), signals: signalValues });
}

function receiveInSpeakerView({ source, data }) {
  if (source !== peer) return;
  if (data.pathname && data.loadId !== loadId) {
    // The projector has loaded another deck, or this one again.
    if (loadId || data.pathname !== location.pathname) {
      removeEventListener("message", receiveInSpeakerView);
      return location.replace(createSpeakerUrl(data.pathname));
    }
    loadId = data.loadId;
  }
  if (data.loadId === loadId) applyMessage(data);
}

function openSpeakerView() {
  if (peer && !peer.closed) peer.focus();
  else peer = open(createSpeakerUrl(location.pathname), "_blank", "width=1200,height=720");
}

function startSynchronisation() {
  for (const type of ["slidechanged", "fragmentshown", "fragmenthidden", "paused", "resumed"]) {
    Reveal.on(type, () => isApplyingState || sendMessage({ state: getSharedState() }));
  }
  addEventListener("message", isSpeakerView ? receiveInSpeakerView : receiveOnProjector);
  if (!isSpeakerView) {
    Reveal.addKeyBinding({ keyCode: 83, key: "S", description: "Speaker view" }, openSpeakerView);
    return;
  }
  // After a page load, the projector finds the speaker view by these messages.
  setInterval(sendMessage, HEARTBEAT_INTERVAL);
  sendMessage();
  Reveal.getSlidesElement().addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([target], [href^='#'])");
    if (!link || !peer || peer.closed) return;
    event.preventDefault();
    peer.location = link.href;
  });
}
