/** Keeps whatever comes to it waiting until it is opened, so that a test decides the order of things. */
export class Gate {
  private arrive = (): void => undefined;
  private release = (): void => undefined;
  /** Settles once something is waiting. */
  readonly reached = new Promise<void>((resolve) => (this.arrive = resolve));
  private readonly opened = new Promise<void>((resolve) => (this.release = resolve));

  pass(): Promise<void> {
    this.arrive();
    return this.opened;
  }

  open(): void {
    this.release();
  }
}
