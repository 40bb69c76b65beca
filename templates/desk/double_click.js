// The second half of a double click may land on the next page, and so on the next answer.
// This is no module, since a browser may take clicks on a page before its modules have run.
{
  const DOUBLE_CLICK_MS = 500;
  let loaded = Infinity;
  document.addEventListener("DOMContentLoaded", () => (loaded = Date.now()));
  document.addEventListener(
    "click",
    (event) => {
      if (!event.detail) return;
      const [time, x, y] = JSON.parse(sessionStorage.lastSent ?? "[0, 0, 0]");
      const again = Date.now() - Math.max(time, loaded) < DOUBLE_CLICK_MS || event.detail > 1;
      if (again && Math.hypot(event.screenX - x, event.screenY - y) < 8) event.preventDefault();
      else if (event.target.closest("form[method=post] button:not([type=button])")) {
        sessionStorage.lastSent = JSON.stringify([Date.now(), event.screenX, event.screenY]);
      }
    },
    true,
  );
}
