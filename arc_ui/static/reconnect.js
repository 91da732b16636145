// A restarted server knows none of the page's buttons until it has run the page, and would drop the first click.
export default function ({ setTriggerValue }) {
  const app = document.querySelector(".stApp");
  const watcher = new MutationObserver(() => {
    if (app.dataset.testConnectionState === "CONNECTED") setTriggerValue("reconnected", true);
  });
  watcher.observe(app, { attributeFilter: ["data-test-connection-state"] });
  return () => watcher.disconnect();
}
