/** The colour pairs of styles/theme.css. */
export type Tone = "plain" | "warm" | "good" | "bad" | "calm";
