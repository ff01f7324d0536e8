// The address's fragment holds all that is shown, so that Back and copied links work.

const state = () => new URLSearchParams(location.hash.slice(1));

function createAddress(render) {
  // With `replace`, Back skips the step.
  function go(changes, { replace = false } = {}) {
    const next = state();
    for (const [name, value] of Object.entries(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    const opensStory = next.has("file") && !state().has("file");
    const isSame = `${next}` === `${state()}`;
    history[replace || isSame ? "replaceState" : "pushState"]({ opensStory }, "", `#${next}`);
    render();
  }

  // Closing takes back the step that opened the story, so Back does not open it again.
  function closeStory() {
    if (!state().has("file")) return;
    const wasOpenedHere = history.state?.opensStory;
    go({ file: null, line: null }, { replace: true });
    if (wasOpenedHere) history.back();
  }

  // A link inside the page changes what it names, and keeps the rest of the view.
  addEventListener("click", (event) => {
    const link = event.target.closest('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const target = link.getAttribute("href").slice(1);
    const changes = Object.fromEntries(new URLSearchParams(target));
    if (target.includes("=")) go(changes, { replace: state().has("file") });
    find(target.includes("=") ? "#explorer" : `#${target}`).scrollIntoView();
  });
  addEventListener("popstate", render);
  return { go, closeStory };
}
