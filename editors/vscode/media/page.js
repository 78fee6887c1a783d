const editor = acquireVsCodeApi();

for (const link of document.querySelectorAll("a[data-target]")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    editor.postMessage(Number(link.dataset.target));
  });
}

// A box of the drawing stands for its section, and for the first pattern there.
for (const section of document.querySelectorAll("section[data-node]")) {
  const box = document.getElementById(section.dataset.node);
  box?.classList.add("explained");
  box?.addEventListener("click", () => {
    document.querySelector(".chosen")?.classList.remove("chosen");
    section.classList.add("chosen");
    section.scrollIntoView({ block: "nearest" });
    section.querySelector("a")?.click();
  });
}

// A drawing is as wide as the panel at most, until a click asks for its full size.
for (const figure of document.querySelectorAll("figure")) {
  figure.classList.add("zoomable");
  figure.addEventListener(
    "click",
    (event) => event.target.closest(".explained") ?? figure.classList.toggle("enlarged"),
  );
}

// Edits move the patterns that the links lead to.
window.addEventListener("message", ({ data: lines }) => {
  for (const link of document.querySelectorAll("a[data-target]")) {
    link.querySelector(".line").textContent = lines[link.dataset.target];
  }
});
editor.postMessage("loaded");
