/** Passing remarks and questions that any part of the window can raise. */

export interface Toast {
  text: string;
  /** A failure stays until it is dismissed. */
  failure?: boolean;
  action?: { label: string; run: () => unknown };
}

export interface Question {
  title: string;
  text: string;
  /** The label of the button that says yes. */
  yes: string;
  danger?: boolean;
}

class Messages {
  toast = $state.raw<Toast>();
  question = $state.raw<Question & { answer: (yes: boolean) => void }>();
  report = $state.raw<{ title: string; lines: string[] }>();
}

export const messages = new Messages();

export function toast(text: string, action?: Toast["action"]) {
  messages.toast = { text, action };
}

export function toastFailure(text: string) {
  messages.toast = { text, failure: true };
}

export function confirm(question: Question): Promise<boolean> {
  messages.question?.answer(false);
  return new Promise((resolve) => {
    const answer = (yes: boolean) => {
      messages.question = undefined;
      resolve(yes);
    };
    messages.question = { ...question, answer };
  });
}
