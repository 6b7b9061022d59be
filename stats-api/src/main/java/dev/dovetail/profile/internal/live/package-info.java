/**
 * What ranks send to a monitor, and how a running job's reports are made to fit together. Any
 * thread may use it.
 */
@NullMarked
package dev.dovetail.profile.internal.live;

import org.jspecify.annotations.NullMarked;
