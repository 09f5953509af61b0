import * as z from "zod";

export const toolSettings = {
  weather: z
    .strictObject({
      city: z.string().optional().describe("The home city, used when none is named"),
      amap_key_env: z.string().default("AMAP_KEY").describe("The environment variable that holds the AMap key"),
      amap_url: z.url().default("https://restapi.amap.com"),
      geocoding_url: z.url().default("https://geocoding-api.open-meteo.com"),
      forecast_url: z.url().default("https://api.open-meteo.com"),
    })
    .prefault({}),
};
