// Bad news stays until it is dismissed, and other news passes. A question waits for its answer.
import { draw, state } from "../state.js";

const PASSING_MS = 8000; // enough to read a line twice

// A message takes the place of an earlier one on the same `topic`, and of any that is passing.
export function say(text, { tone = "plain", link, topic = text, stays = tone === "bad" } = {}) {
  const message = { text, tone, link, topic, stays };
  draw({ messages: [...state.messages.filter((each) => each.topic !== topic && each.stays), message] });
  if (!stays) setTimeout(() => state.messages.includes(message) && dismiss(topic), PASSING_MS);
}

export const dismissPassing = () => (state.messages = state.messages.filter((each) => each.stays));

export const complain = (text, topic) => say(text, { tone: "bad", topic });

export const dismiss = (topic) => draw({ messages: state.messages.filter((each) => each.topic !== topic) });

// Gives { choice, text }, or null if it was cancelled. `input` is { label, value, required, type }.
export function ask({ title, text, input, choices, cancel = "Cancel" }) {
  if (state.question) return null;
  return new Promise((resolve) => {
    const answer = (given) => {
      draw({ question: null, turn: state.turn + 1 });
      resolve(given);
    };
    draw({ question: { title, text, input, choices, cancel, answer } });
  });
}

export async function askName(offered = state.reviewer) {
  const answer = await ask({
    title: "Who is reviewing?",
    text: "What you do in this tab is recorded under this name.",
    input: { label: "Your name", value: offered, required: true },
    choices: ["Use this name"],
    cancel: state.reviewer ? "Cancel" : null,
  });
  if (answer?.text) draw({ reviewer: (sessionStorage.reviewer = answer.text) });
  else if (!state.reviewer) await askName(offered);
}
