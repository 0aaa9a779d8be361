// What a running process has used. Linux only: it reads /proc.
import { existsSync, readFileSync } from 'node:fs';

const MS_PER_TICK = 10;

/** Of a process and its children, alive or ended. */
export function cpuMs(pid) {
  try {
    return cpuMsOfTree(pid);
  } catch (error) {
    // A child has ended since it was listed, and its time has moved to its parent.
    if (['ENOENT', 'ESRCH'].includes(error.code) && existsSync(`/proc/${pid}`)) return cpuMs(pid);
    throw error;
  }
}

function cpuMsOfTree(pid) {
  const read = (file) => readFileSync(`/proc/${pid}/${file}`, 'utf8');
  const ticks = read('stat').split(') ').at(-1).split(' ').slice(11, 15).map(Number);
  const children = read(`task/${pid}/children`).split(' ').filter(Boolean);
  const times = [...ticks.map((tick) => tick * MS_PER_TICK), ...children.map(cpuMsOfTree)];
  return times.reduce((sum, time) => sum + time);
}

export function peakMegabytes(pid) {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024;
}
