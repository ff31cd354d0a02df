// Shows the trace that the address asks for, and tells the framing page of each event and of the height that it needs.

const query = new URLSearchParams(location.search);
const player = document.createElement("step-trace");

for (const name of ["step", "theme", "questions"]) {
  const value = query.get(name);
  if (value !== null && value !== "false" && value !== "0") player.setAttribute(name, value);
  query.delete(name);
}
query.set("math", "mathml");
query.delete("format");
player.setAttribute("api", "..");
player.setAttribute("src", `../v1/traces/${location.pathname.split("/").at(-1)}?${query}`);

for (const name of ["load", "step", "answer", "error"]) {
  player.addEventListener(`steptrace:${name}`, ({ type, detail }) => parent.postMessage({ type, detail }, "*"));
}
player.addEventListener("steptrace:load", ({ detail }) => (document.title = detail.trace.title));

new ResizeObserver(() => {
  const height = Math.ceil(player.getBoundingClientRect().height);
  parent.postMessage({ type: "steptrace:height", detail: { height } }, "*");
  parent.postMessage(JSON.stringify({ subject: "lti.frameResize", height }), "*"); // The form that Canvas reads.
}).observe(player);

document.querySelector("main").append(player);
