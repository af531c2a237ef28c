// Messages stay until they are dismissed. A question waits for its answer.
import { draw, state } from "../state.js";

// A message takes the place of an earlier one on the same `topic`, or with the same words.
export function say(text, { tone = "plain", link, topic = text } = {}) {
  draw({ messages: [...state.messages.filter((each) => each.topic !== topic), { text, tone, link, topic }] });
}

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
