package dev.dovetail.table.internal.text;

/**
 * Where a file's rows are and what they look like.
 *
 * @param dataStart the offset after the header, in the file's decoded bytes
 * @param columns how many cells of a row are kept
 * @param width how many cells a row may have instead, if those past {@code columns} are empty
 * @param keepEmpty whether empty rows are data
 */
record TextLayout(Syntax syntax, long dataStart, int columns, int width, boolean keepEmpty) {}
