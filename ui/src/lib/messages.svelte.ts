/** Passing remarks and questions that any part of the window can raise. */
import type { Problem, Remedy } from "./api.gen";

export interface Toast {
  text: string;
  /** A failure stays until it is dismissed or overcome. */
  failure?: boolean;
  action?: { label: string; run: () => unknown };
  remedy?: Remedy | null;
}

export interface Question {
  title: string;
  text: string;
  /** Listed under the text. */
  items?: string[];
  /** The label of the button that says yes. */
  yes: string;
  /** The label of a second way to go on. */
  other?: string;
  danger?: boolean;
}

export type Choice = "yes" | "other" | "cancel";

class Messages {
  toast = $state.raw<Toast>();
  /** Asked one at a time, the oldest first. */
  questions = $state.raw<(Question & { answer: (choice: Choice) => void })[]>([]);
  report = $state.raw<{ title: string; lines: string[]; remedy?: Remedy }>();
}

export const messages = new Messages();

export function toast(text: string, action?: Toast["action"]) {
  messages.toast = { text, action };
}

export function toastFailure({ message, remedy }: Problem) {
  messages.toast = { text: message, failure: true, remedy };
}

/** Takes `toast` away, unless another has taken its place. */
export function withdraw(toast: Toast | undefined) {
  if (messages.toast === toast) messages.toast = undefined;
}

export function choose(question: Question): Promise<Choice> {
  return new Promise((resolve) => {
    const answer = (choice: Choice) => {
      messages.questions = messages.questions.filter((other) => other.answer !== answer);
      resolve(choice);
    };
    messages.questions = [...messages.questions, { ...question, answer }];
  });
}

export async function confirm(question: Question): Promise<boolean> {
  return (await choose(question)) === "yes";
}
