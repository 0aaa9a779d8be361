// A plan's warnings, and what they tell a rollout's health check.
import type { Plan } from './plan.ts';

export type PlanWarning = string | { text: string; dropsClients: true };

/** A warning that the change disconnects clients. */
export const dropsClients = (text: string): PlanWarning => ({ text, dropsClients: true });

export function warningFields(warnings: PlanWarning[]): Pick<Plan, 'warnings' | 'dropsClients'> {
  return {
    warnings: warnings.map((warning) => (typeof warning === 'string' ? warning : warning.text)),
    dropsClients: warnings.some((warning) => typeof warning !== 'string'),
  };
}
