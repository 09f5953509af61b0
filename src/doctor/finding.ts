/** One line of `steward doctor`. Whatever is not "ok" says what to do. */
export type Finding = { subject: string; text: string } & (
  | { level: "ok" }
  | { level: "warning" | "problem"; remedy: string }
);

export const fine = (subject: string, text: string): Finding => ({ level: "ok", subject, text });

/** Steward works, but less well than it could. */
export const warning = (subject: string, text: string, remedy: string): Finding => ({
  level: "warning",
  subject,
  text,
  remedy,
});

/** Something does not work; `steward doctor` exits with 1. */
export const problem = (subject: string, text: string, remedy: string): Finding => ({
  level: "problem",
  subject,
  text,
  remedy,
});
