/**
 * The headline workloads on other engines. Each program takes a workload's name, an input folder
 * and an output folder.
 */
@NullMarked
package io.foldmill.bench.peers;

import org.jspecify.annotations.NullMarked;
