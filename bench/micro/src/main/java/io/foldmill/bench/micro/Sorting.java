package io.foldmill.bench.micro;

import io.foldmill.shuffle.Workspace;
import io.foldmill.shuffle.buffer.SortBuffer;
import io.foldmill.shuffle.buffer.SortedRecords;
import io.foldmill.shuffle.format.RecordBatch;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Sorts a buffer of distinct keys, per key. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(Sorting.RECORDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@SuppressWarnings("NullAway.Init") // JMH sets the fields.
public class Sorting {
  static final int RECORDS = 500_000;

  @Param({"UNIQUE", "SHARED_PREFIX"})
  public MapOutputs.Keys keys;

  @Param public MapOutputs.Order order;

  private List<RecordBatch> batches;
  private final Workspace workspace = MapOutputs.newWorkspace();
  private SortBuffer buffer;

  @Setup
  public void generate() throws IOException {
    batches = MapOutputs.generate(keys, RECORDS, false, 1);
    buffer = new SortBuffer(workspace, order.create(), 1);
  }

  @Setup(Level.Invocation)
  public void fill() throws IOException {
    buffer.clear();
    for (RecordBatch batch : batches) {
      buffer.add(batch);
    }
  }

  @Benchmark
  public SortedRecords sort() throws IOException {
    return buffer.divide(1).get(0).sort(workspace);
  }
}
