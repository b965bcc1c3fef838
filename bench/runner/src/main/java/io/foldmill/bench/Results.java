package io.foldmill.bench;

import static java.util.stream.Collectors.joining;

import io.foldmill.bench.Suite.Comparison;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The runs of one comparison, and the figures that follow from them. */
final class Results {
  private final Comparison comparison;
  private final Map<Workload, Map<Engine, List<Measurement>>> runs = new EnumMap<>(Workload.class);

  Results(Comparison comparison) {
    this.comparison = comparison;
  }

  void add(Workload workload, Engine engine, Measurement run) {
    runs.computeIfAbsent(workload, key -> new EnumMap<>(Engine.class))
        .computeIfAbsent(engine, key -> new ArrayList<>())
        .add(run);
  }

  Comparison comparison() {
    return comparison;
  }

  Optional<Measurement> median(Workload workload, Engine engine) {
    return Optional.ofNullable(runs.getOrDefault(workload, Map.of()).get(engine))
        .map(Measurement::median);
  }

  /** Returns the engine's time per byte of input, as a multiple of the first engine's. */
  Optional<Double> ratio(Workload workload, Engine engine) {
    return secondsAtScaleOne(workload, comparison.engines().get(0))
        .flatMap(first -> secondsAtScaleOne(workload, engine).map(own -> own / first));
  }

  /** Returns the geometric mean of the ratios of the workloads that the engine ran. */
  Optional<Double> meanRatio(Engine engine) {
    return comparison.workloads().stream()
        .flatMap(workload -> ratio(workload, engine).stream())
        .mapToDouble(Math::log)
        .average()
        .stream()
        .mapToObj(Math::exp)
        .findAny();
  }

  /** Returns a table of times and one of memory. */
  String toMarkdown() {
    StringBuilder text = new StringBuilder("### " + comparison.title() + "\n\n");
    appendHeader(text, "median time (ratio)");
    for (Workload workload : comparison.workloads()) {
      appendRow(
          text,
          workload.title,
          engine ->
              median(workload, engine)
                  .map(run -> time(run.seconds()) + ratioNote(workload, engine)));
    }
    if (comparison.workloads().size() > 1) {
      appendRow(
          text,
          "**geometric mean**",
          engine -> meanRatio(engine).map(mean -> "**" + times(mean) + "**"));
    }
    // The floor's peak belongs to its untimed grouping, so it is left out.
    appendHeader(text.append('\n'), "peak memory");
    for (Workload workload : comparison.workloads()) {
      appendRow(
          text,
          workload.title,
          engine ->
              median(workload, engine)
                  .filter(run -> engine != Engine.FLOOR)
                  .map(run -> (run.peakBytes() >> 20) + " MB"));
    }
    return text.toString();
  }

  static String time(double seconds) {
    return seconds < 0.2
        ? String.format(Locale.ROOT, "%.1f ms", seconds * 1000)
        : String.format(Locale.ROOT, "%.2f s", seconds);
  }

  static String times(double ratio) {
    return String.format(Locale.ROOT, ratio < 2 ? "%.2fx" : "%.1fx", ratio);
  }

  private Optional<Double> secondsAtScaleOne(Workload workload, Engine engine) {
    return median(workload, engine)
        .map(run -> run.seconds() / engine.adjust(new Setup(1, "", 1)).scale());
  }

  private String ratioNote(Workload workload, Engine engine) {
    return engine == comparison.engines().get(0)
        ? ""
        : ratio(workload, engine).map(ratio -> " (" + times(ratio) + ")").orElse("");
  }

  private void appendHeader(StringBuilder text, String corner) {
    appendRow(text, corner, engine -> Optional.of(engine.title));
    text.append("|---|").append("--:|".repeat(comparison.engines().size())).append('\n');
  }

  private void appendRow(
      StringBuilder text, String label, Function<Engine, Optional<String>> cell) {
    text.append(
        comparison.engines().stream()
            .map(engine -> cell.apply(engine).orElse(""))
            .collect(joining(" | ", "| " + label + " | ", " |\n")));
  }
}
