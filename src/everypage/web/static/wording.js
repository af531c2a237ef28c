// Small things about words on the screen.
export const UNREAD = "\ufffd";
export const TYPE_THE_UNREAD = `Type what the page says in place of the ${UNREAD}.`;
export const STATUS_LABELS = { trusted: "Trusted", review: "Needs review", unread: "Not read" };

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
export const fieldName = (name) => name.replace("_due", " deadline").replaceAll("_", " ");

export function tally({ trusted = 0, review = 0, unread = 0 }) {
  const parts = [`${trusted} of ${counted(trusted + review + unread, "page")} trusted`];
  return [...parts, ...(unread ? [`${unread} not read`] : [])].join(", ");
}
