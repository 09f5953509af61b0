import type { Services } from "../services.ts";
import type { Finding } from "./finding.ts";

export const checks = async (_services: Services): Promise<Finding[]> => [];
