package dev.dovetail.buffer.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Where spill files live. */
public interface Disk {
  /** Makes the folder if it is missing, and removes the spill files of dead processes from it. */
  default void prepare(Path folder) throws IOException {}

  /** A new, empty file that only this user can read. */
  SpillFile create(Path folder) throws IOException;

  /** One thread appends while any number read. An interrupt harms neither. */
  interface SpillFile {
    /** What errors call this file. */
    String name();

    /** Writes all the remaining bytes at the end. */
    void append(ByteBuffer bytes) throws IOException;

    /** Cuts the file back to {@code length}, to give back the space of a failed append. */
    void truncate(long length) throws IOException;

    /** Fills all the remaining space, or throws. */
    void read(long offset, ByteBuffer into) throws IOException;

    /** Throws if the file or its folder was removed, though it may still be open. */
    default void requirePresent() throws IOException {}

    /** Closes and removes the file. */
    void delete() throws IOException;
  }
}
