export const dailySettings = {};
