package io.foldmill.patch.methods;

import org.apache.hadoop.metrics2.lib.MetricsRegistry;
import org.apache.hadoop.metrics2.lib.MutableGaugeInt;
import org.apache.hadoop.metrics2.lib.MutableGaugeLong;
import org.apache.hadoop.metrics2.lib.MutableRate;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Hadoop builds the metrics of logins from annotations, for servers to publish. These are built
 * directly, and are published only once a server calls {@code reattachMetrics}.
 */
@SuppressWarnings({"NullAway.Init", "UnusedVariable"})
public final class LoginMetricsPatch {
  MetricsRegistry registry;
  MutableRate loginSuccess;
  MutableRate loginFailure;
  MutableRate getGroups;
  MutableGaugeLong renewalFailuresTotal;
  MutableGaugeInt renewalFailures;

  static LoginMetricsPatch create() {
    if (UserGroupInformation.isInitialized()) {
      return hadoops$create();
    }
    LoginMetricsPatch metrics = new LoginMetricsPatch();
    metrics.loginSuccess = metrics.registry.newRate("LoginSuccess");
    metrics.loginFailure = metrics.registry.newRate("LoginFailure");
    metrics.getGroups = metrics.registry.newRate("GetGroups");
    metrics.renewalFailuresTotal = metrics.registry.newGauge("RenewalFailuresTotal", "", 0L);
    metrics.renewalFailures = metrics.registry.newGauge("RenewalFailures", "", 0);
    return metrics;
  }

  private static native LoginMetricsPatch hadoops$create();
}
