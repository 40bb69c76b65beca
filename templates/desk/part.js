// A part's groups: open the one that a link names, and tick or untick a whole group.

document.getElementById(location.hash.slice(1))?.setAttribute("open", "");

for (const all of document.querySelectorAll("[data-all]")) {
  all.addEventListener("change", () => {
    for (const box of all.form.querySelectorAll("[name=seen]")) box.checked = all.checked;
  });
}
