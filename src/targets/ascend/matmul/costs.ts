// The scalar work of the Matmul library, in cycles. Its copies, loads and Mmads cost what those instructions cost.
import { assumed, inferred, type Figure } from '../../../machine/profile.ts';

const SCALAR_TIMES = 'Fitted to the scalar pipe’s times in Ascend C sample matmul_high_performance';

export const MATMUL_COSTS = {
  /** The loop around one Mmad, with its two loads of L0. */
  step: inferred(230, SCALAR_TIMES),
  /** The same where the tiling is known at compile time. */
  constantStep: inferred(130, SCALAR_TIMES),
  /** Working out one copy into L1. */
  copy: inferred(110, SCALAR_TIMES),
  /** Working out one Fixpipe. */
  output: assumed(100),
  /** Init, or REGIST_MATMUL_OBJ for one object. */
  setUp: assumed(300),
  /** A vector core writing one request, and the cube core reading it. */
  request: assumed(100),
  /** From a request's last byte leaving the vector core until the cube core sees it in global memory. */
  requestLatency: assumed(800),
  /** From the end of a Fixpipe until the vector core has the reply. */
  replyLatency: assumed(200),
} as const satisfies Record<string, Figure>;
