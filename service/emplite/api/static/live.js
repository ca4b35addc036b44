// Keeps a result in step with the user's edits, however slowly the service answers.
import { Unavailable } from "./service.js";

const SLOW_MS = 1000;
const RETRY_MS = 1500;

/**
 * Returns the function to call after each edit.
 *
 * `load` fetches the result for the page as it stands. `show` gets the newest `result`, whether it
 * is `current`, and the `error` or the `slow` answer that is in the way of a newer one.
 */
export function keepUpToDate({ load, show }) {
  const state = { result: null, error: null, slow: false };
  let latestEdit = 0;
  let answeredEdit = 0;
  let waiting = false;
  let retryTimer;

  const report = () => show({ ...state, current: answeredEdit === latestEdit && !state.error });

  function settle(edit, outcome) {
    if (edit < answeredEdit) return; // a later request overtook this one
    answeredEdit = edit;
    Object.assign(state, { error: null, slow: false }, outcome);
    clearTimeout(retryTimer);
    if (state.error instanceof Unavailable && edit === latestEdit) {
      retryTimer = setTimeout(edited, RETRY_MS);
    }
    report();
  }

  // Edits made during a request go out together after it, or as soon as it proves slow.
  async function send() {
    const edit = latestEdit;
    waiting = true;
    const answered = load().then(
      (result) => settle(edit, { result }),
      (error) => settle(edit, { error }),
    );
    await Promise.race([answered, new Promise((resolve) => setTimeout(resolve, SLOW_MS))]);
    waiting = false;
    if (answeredEdit < edit) {
      state.slow = true;
      report();
    }
    if (edit < latestEdit) send();
  }

  function edited() {
    latestEdit += 1;
    report();
    if (!waiting) send();
  }

  return edited;
}
