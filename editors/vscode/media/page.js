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

// The first section is about the node that failed, or the root.
const first = document.querySelector("section[data-node]");
document.getElementById(first?.dataset.node)?.scrollIntoView({ block: "nearest", inline: "center" });
