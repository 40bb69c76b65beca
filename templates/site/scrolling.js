// A formula or a table that is wider than the screen scrolls, and the keyboard must reach it too.
function reachWideThings() {
  for (const each of document.querySelectorAll("main :is(p, dd, span, div, table, pre, math)")) {
    const scrolls = each.scrollWidth > each.clientWidth && getComputedStyle(each).overflowX === "auto";
    if (scrolls) each.setAttribute("tabindex", "0");
  }
}

new ResizeObserver(reachWideThings).observe(document.querySelector("main"));
document.fonts.ready.then(reachWideThings);
