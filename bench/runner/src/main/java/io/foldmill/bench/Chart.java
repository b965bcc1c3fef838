package io.foldmill.bench;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * Draws a comparison as an SVG of bars, readable on a light or a dark page. Each workload has its
 * own time scale.
 */
final class Chart {
  private static final Set<Engine> DRAWN = EnumSet.of(Engine.FOLDMILL, Engine.TUNED, Engine.SPARK);
  private static final int WIDTH = 860;
  private static final int LABEL_WIDTH = 280;
  private static final int LONGEST_BAR = 370;
  private static final int BAR_PITCH = 17;
  private static final int GAP = 14;

  private Chart() {}

  static String draw(Results results) {
    StringBuilder shapes = new StringBuilder();
    int y = 44;
    for (Workload workload : results.comparison().workloads()) {
      Map<Engine, Double> seconds = new EnumMap<>(Engine.class);
      DRAWN.forEach(
          engine ->
              results
                  .median(workload, engine)
                  .ifPresent(run -> seconds.put(engine, run.seconds())));
      double longest = seconds.values().stream().reduce(0.0, Math::max);
      shapes.append(
          String.format(
              Locale.ROOT,
              "<text x='%d' y='%d' text-anchor='end'>%s</text>%n",
              LABEL_WIDTH - 12,
              y + seconds.size() * BAR_PITCH / 2 + 3,
              workload.title));
      for (Map.Entry<Engine, Double> bar : seconds.entrySet()) {
        Engine engine = bar.getKey();
        double length = LONGEST_BAR * bar.getValue() / longest;
        String ratio =
            engine == Engine.FOLDMILL
                ? ""
                : results
                    .ratio(workload, engine)
                    .map(value -> ", " + Results.times(value))
                    .orElse("");
        shapes.append(
            String.format(
                Locale.ROOT,
                "<rect class='%s' x='%d' y='%d' width='%.1f' height='%d' rx='2'/>%n",
                engine,
                LABEL_WIDTH,
                y,
                length,
                BAR_PITCH - 3));
        shapes.append(
            String.format(
                Locale.ROOT,
                "<text class='note' x='%.1f' y='%d'>%s %s%s</text>%n",
                LABEL_WIDTH + length + 6,
                y + 11,
                engine.title,
                Results.time(bar.getValue()),
                ratio));
        y += BAR_PITCH;
      }
      y += GAP;
    }
    return String.format(
        Locale.ROOT,
        """
        <svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' role='img'>
        <title>Median time of each workload</title>
        <style>
        text { font: 13px system-ui, sans-serif; fill: #1f2328 } .note { font-size: 12px }
        .page { fill: #fff } .foldmill { fill: #0969da } .tuned { fill: #8c959f } .spark { fill: #d4a72c }
        @media (prefers-color-scheme: dark) { text { fill: #e6edf3 } .page { fill: #0d1117 } .foldmill { fill: #4493f8 } }
        </style>
        <rect class='page' width='100%%' height='100%%'/>
        <text x='%d' y='24' font-weight='600'>Median time of a cold process: shorter is better</text>
        %s</svg>
        """,
        WIDTH,
        y,
        LABEL_WIDTH,
        shapes);
  }
}
