/** Internal. Hadoop's keys, comparators, serializers and combiners over the shuffle. */
@NullMarked
package io.foldmill.collector;

import org.jspecify.annotations.NullMarked;
