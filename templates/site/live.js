// Keep the list of sittings up to date, except while someone is about to act on a row.
setInterval(async () => {
  const busy = () => document.querySelector("#live :focus, #live form:hover");
  if (document.hidden || busy()) return;
  const response = await fetch(location.href).catch(() => null);
  if (!response?.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
  if (!busy()) document.getElementById("live").replaceWith(fresh.getElementById("live"));
}, 5000);
