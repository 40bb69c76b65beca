// Edits that the server has not confirmed, kept in the browser so that they outlive the page.

export function unsent(paper, label) {
  const key = `quizgen ${paper} ${label}`;
  const quietly = (act) => {
    try {
      return act();
    } catch {
      return null; // Storage may be full or turned off.
    }
  };
  return {
    read: () => quietly(() => JSON.parse(localStorage.getItem(key))),
    keep: (edit) => quietly(() => localStorage.setItem(key, JSON.stringify(edit))),
    forget: () => quietly(() => localStorage.removeItem(key)),
  };
}
