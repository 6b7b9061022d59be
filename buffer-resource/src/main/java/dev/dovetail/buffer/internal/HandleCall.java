package dev.dovetail.buffer.internal;

/** A call through a method handle whose target declares no checked exception. */
interface HandleCall<T> {
  T call() throws Throwable;

  static <T> T run(HandleCall<T> call) {
    try {
      return call.call();
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException(e);
    }
  }
}
