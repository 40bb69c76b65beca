const PADDING = 6;

// A formula or a table that is wider than the screen scrolls, which must show, and the keyboard
// must reach it too.
function reachWideThings() {
  for (const each of document.querySelectorAll("main :is(p, dd, span, div, table, pre, math)")) {
    const scrolls = each.scrollWidth > each.clientWidth && getComputedStyle(each).overflowX === "auto";
    each.classList.toggle("scrolls", scrolls && each.scrollWidth - each.clientWidth > PADDING);
    if (scrolls) each.setAttribute("tabindex", "0");
  }
}

// The note above a table changes the size that is being watched.
new ResizeObserver(() => requestAnimationFrame(reachWideThings)).observe(document.querySelector("main"));
document.fonts.ready.then(reachWideThings);
