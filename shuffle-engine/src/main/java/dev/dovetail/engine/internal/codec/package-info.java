/** What the engine needs of a compression library. The compression threads call it. */
@NullMarked
package dev.dovetail.engine.internal.codec;

import org.jspecify.annotations.NullMarked;
