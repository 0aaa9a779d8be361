// Preloaded into a measured program, to report its peak memory in kilobytes on file descriptor 3.
const { readFileSync, writeSync } = require('node:fs');

// On Linux a child's maxRSS starts at its parent's size, and this parent holds the simulator.
const peakKilobytes = () =>
  process.platform === 'linux'
    ? /VmHWM:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1]
    : String(process.resourceUsage().maxRSS);

process.on('exit', () => writeSync(3, peakKilobytes()));
