// Scrolls to each error or question once, when it appears.
const NOTICES = '[data-testid="stAlertContentError"], [class*="st-key-notice"]';
const HEADER = 60; // pixels that the navigation covers
const seen = new WeakMap();

function reveal() {
  for (const notice of document.querySelectorAll(NOTICES)) {
    const { top, bottom, height } = notice.getBoundingClientRect();
    if (!height || !notice.textContent || seen.get(notice) === notice.textContent) continue;
    seen.set(notice, notice.textContent);
    if (top < HEADER || bottom > window.innerHeight) notice.scrollIntoView({ block: "center" });
  }
}

export default function () {
  const observer = new MutationObserver(reveal);
  observer.observe(document.body, { childList: true, characterData: true, subtree: true });
  reveal();
  return () => observer.disconnect();
}
