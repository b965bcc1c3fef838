package io.foldmill.client.submit;

import io.foldmill.Failure;
import io.foldmill.client.JobHandle;
import io.foldmill.client.JobService;
import io.foldmill.client.JobSpec;
import io.foldmill.client.Split;
import io.foldmill.client.check.Checks;
import io.foldmill.client.check.Input;
import io.foldmill.client.check.Problem;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.InvalidJobConfException;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.jspecify.annotations.Nullable;

/**
 * Submits a job that Hadoop's own submitter has staged. Its callers expect Hadoop's manners, so a
 * job with a faulty class is accepted and then fails, and types are left to the tasks.
 */
public final class StagedSubmission {
  private StagedSubmission() {}

  /**
   * Submits a job as the current user.
   *
   * @param folder holds the job's splits
   * @param cleanup removes the folder
   * @throws InvalidJobConfException if the job asks for a setting or feature that there is not
   */
  public static JobHandle submit(
      JobService service,
      JobID id,
      Configuration settings,
      Credentials credentials,
      Path folder,
      Runnable cleanup)
      throws IOException {
    JobConf conf = Snapshot.of(settings, credentials);
    Checks checks = new Checks(conf, conf.getClassLoader());
    List<Problem> refusals = new ArrayList<>(checks.settings());
    refusals.addAll(checks.features());
    if (!refusals.isEmpty()) {
      throw new InvalidJobConfException(Problem.report(refusals).toString());
    }
    List<Split> splits = Splits.read(id, folder, conf);
    Failure flaw = flawOf(checks, Input.of(splits));
    UserGroupInformation user = UserGroupInformation.getCurrentUser();
    return service.submit(new JobSpec(id, conf, splits, user, flaw, checks.warnings(), cleanup));
  }

  private static @Nullable Failure flawOf(Checks checks, Input input) {
    List<Problem> problems = new ArrayList<>(checks.classes(input));
    if (problems.isEmpty()) {
      return null;
    }
    problems.addAll(checks.types(input));
    return Problem.report(problems);
  }
}
