// Shows the stage's markup as it is written. It runs before the field adds its canvas.

const stage = document.querySelector(".stage");
const listing = document.querySelector("pre");
if (stage && listing) {
  const lines = stage.outerHTML.replaceAll('=""', "").split("\n");
  listing.textContent = lines
    .map((line) => line.replace(/^ {6}/, ""))
    .map((line) => {
      const indent = `\n${line.match(/^ */)?.[0]}    `;
      return line.length > 96 ? line.replace(/(.{56,}?) (?=data-)/g, `$1${indent}`) : line;
    })
    .join("\n");
}
