package io.foldmill.engine.streaming;

import io.foldmill.engine.process.Daemons;
import io.foldmill.engine.process.ProcessTree;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.streaming.io.InputWriter;
import org.apache.hadoop.streaming.io.OutputReader;

/** One run of a script. The task's thread feeds it; two others take its stdout and its stderr. */
final class Script {
  private final JobConf conf;
  private final ScriptHost host;
  private final Path folder;
  private final Command command;
  private final Process process;
  private final Wire wire;
  private final InputWriter<Object, Object> input;
  private final Stderr stderr;
  private final Future<Boolean> stdoutDrained;
  private final Future<Boolean> stderrDrained;
  private boolean listening = true;

  Script(Stage stage, JobConf conf, OutputCollector<Object, Object> output, Reporter reporter)
      throws IOException {
    this.conf = conf;
    this.host = ((ScriptHost.Source) conf).scriptHost();
    this.folder = host.newFolder();
    this.command = new Command(stage, conf, folder);
    this.process = host.start(command.prepare(conf));
    this.wire = new Wire(process, stage, conf);
    this.input = wire.openWriter();
    this.stderr = new Stderr(conf, reporter, host);
    OutputReader<Object, Object> records = wire.openReader();
    this.stdoutDrained =
        drain(
            () -> {
              while (records.readKeyValue()) {
                output.collect(records.getCurrentKey(), records.getCurrentValue());
              }
              return true;
            });
    this.stderrDrained =
        drain(
            () -> {
              stderr.drain(process.getErrorStream());
              return true;
            });
  }

  /** Feeds a record, with or without its key. Returns false once the script reads no more. */
  boolean feed(Object key, Object value, boolean withKey) throws IOException {
    if (listening) {
      if (withKey) {
        input.writeKey(key);
      }
      input.writeValue(value);
      listening = !wire.isBroken(); // Its exit code will tell whether that is a fault.
    }
    return listening;
  }

  /** Ends the script's input, and waits until all its output is collected. */
  void finish() throws IOException {
    wire.endInput();
    try {
      int code = process.waitFor();
      stdoutDrained.get();
      stderrDrained.get();
      judge(code);
    } catch (InterruptedException e) {
      throw new InterruptedIOException(command.title() + " was stopped");
    } catch (ExecutionException e) {
      throw new IOException(e.getCause());
    } finally {
      FileUtils.deleteQuietly(folder.toFile());
    }
  }

  private void judge(int code) throws IOException {
    if (code != 0 && conf.getBoolean("stream.non.zero.exit.is.failure", true)) {
      command.checkScripts();
      String quote = stderr.quote();
      throw new IOException(
          "%s failed with exit code %d.%s"
              .formatted(command.title(), code, quote.isEmpty() ? "" : " Its last words:" + quote));
    }
    stderr.release();
    if (!listening) {
      host.warn(command.title() + " exited before it had read all of its input.");
    }
  }

  private Future<Boolean> drain(Callable<Boolean> work) {
    FutureTask<Boolean> drained =
        new FutureTask<>(work) {
          @Override
          protected void setException(Throwable failure) {
            super.setException(failure);
            ProcessTree.kill(process); // Or it would block on a full pipe, and the task on it.
          }
        };
    Daemons.start("foldmill-script", drained);
    return drained;
  }
}
