import { afterEach, expect, test, vi } from "vitest";
import { site } from "../support/model-server.ts";
import { toolUser } from "./support.ts";

afterEach(() => vi.unstubAllEnvs());

const district = (name, adcode, level) => ({ name, adcode, level, citycode: [], districts: [] });
const DISTRICTS = {
  朝阳: [
    district("朝阳街道", "130102", "street"),
    district("朝阳区", "220104", "district"),
    district("朝阳区", "110105", "district"),
  ],
  长春: [district("长春市", "220100", "city")],
  巴黎: [district("巴黎街道", "130102", "street")],
  北京: [district("北京市", "110000", "province")],
};
const place = (name, admin1, population, latitude) => ({ name, admin1, population, latitude, longitude: 2 });
const PLACES = {
  北京: [place("北京", "重庆", undefined, 30)],
  北京市: [place("北京市", "北京", 19e6, 40)],
  巴黎: [place("巴黎", "法兰西岛", 2e6, 49)],
  Springfield: [place("Springfield", "Illinois", 114e3, 39), place("Springfield", "Missouri", 166e3, 37)],
};
const FORECAST = {
  current: {
    time: "2026-12-25T09:00",
    temperature_2m: 0,
    weather_code: 0,
    relative_humidity_2m: 40,
    wind_speed_10m: null,
  },
  daily: { time: ["2026-12-25"], weather_code: [71], temperature_2m_min: [-4], temperature_2m_max: [null] },
};

function amap({ keywords, city, extensions }) {
  if (keywords) return { districts: DISTRICTS[keywords] ?? [] };
  if (city === "110000") return { lives: [[]], forecasts: [] };
  const casts = [{ date: "2026-12-25", dayweather: "晴", nightweather: "阴", daytemp: "9", nighttemp: "1" }];
  if (extensions === "all") return { forecasts: [{ casts }] };
  return { lives: [{ weather: "小雨", temperature: "17", humidity: [], winddirection: "北", windpower: "≤3" }] };
}

async function weather({ key = "", faults = [], city } = {}) {
  vi.stubEnv("AMAP_KEY", key);
  const { url, hits } = await site(({ pathname, searchParams }) => {
    const query = Object.fromEntries(searchParams);
    if (pathname === "/v1/search") return { results: PLACES[query.name] };
    if (pathname === "/v1/forecast") return FORECAST;
    return faults.length
      ? { status: "0", info: `FAULT ${key}`, infocode: faults.shift() }
      : { status: "1", ...amap(query) };
  });
  const { use } = await toolUser({
    config: { weather: { city, amap_url: url, geocoding_url: url, forecast_url: url } },
  });
  return { ask: (name) => use("get_weather", { city: name }), last: (name) => hits.at(-1).searchParams.get(name) };
}

test("AMap gives now and the forecast, and says which namesake it chose", async () => {
  const { ask, last } = await weather({ key: "good", faults: ["10021"] });
  expect((await ask("朝阳")).card.split("\n")).toEqual([
    "北京 朝阳区",
    "Now: 小雨, 17°C, wind 北 ≤3级",
    "2026-12-25 Fri: 晴转阴, 1~9°C",
    "Other places of that name: 吉林 朝阳区",
    "Source: AMap",
  ]);
  expect([(await ask("长春朝阳")).text.split("\n")[0], last("city")]).toEqual(["吉林 朝阳区", "220104"]);
});

test("Open-Meteo serves abroad, and where AMap has no data", async () => {
  const { ask } = await weather({ key: "good" });
  for (const city of ["巴黎", "北京", "Springfield"])
    expect((await ask(city)).text).toContain("https://open-meteo.com");
});

test("without a key, the home city is found under either spelling", async () => {
  const { ask, last } = await weather({ city: "北京" });
  expect((await ask()).text).toMatch(
    /^北京市, 北京\nNow \(2026-12-25 09:00\): clear, 0°C, humidity 40%\n.*light snow, -4°C\n/,
  );
  expect([last("latitude"), last("timezone")]).toEqual(["40", "auto"]);
  expect((await ask("Springfield")).text).toMatch(/^Springfield, Missouri.*of that name: Springfield, Illinois/s);
  expect((await ask("Springfield, Illinois")).text).toMatch(/^Springfield, Illinois/);
  expect(await ask("Nowhere")).toMatchObject({ ok: false, text: expect.stringContaining('No place called "Nowhere"') });
});

test("a refused or spent key is reported with or without a fallback, and never shown", async () => {
  const { ask } = await weather({ key: "hush-7f3a", faults: ["10001", "10009", "10003"] });
  const results = [await ask("北京"), await ask("朝阳"), await ask("北京")];
  expect(results.map(({ ok }) => ok)).toEqual([true, false, true]);
  for (const text of [results[0].text, results[0].card, results[1].text])
    expect(text).toMatch(/refused the key in AMAP_KEY/);
  expect(results[2].text).toMatch(/quota/);
  expect(JSON.stringify(results)).not.toContain("hush");
  expect((await ask()).text).toMatch(/No city/);
});
