// A Netlify build plugin. Copy this folder to plugins/indexwhen, and name it in netlify.toml.
const { tmpdir } = require("node:os");
const { join } = require("node:path");

const plan = join(tmpdir(), "indexwhen-plan.json");

module.exports = {
  async onPostBuild({ constants, utils }) {
    await utils
      .run("indexwhen", ["stamp", constants.PUBLISH_DIR, "--since-live", "--plan", plan])
      .catch((error) => utils.build.failBuild("indexwhen stopped this deploy.", { error }));
  },

  async onSuccess({ utils }) {
    await utils
      .run("indexwhen", ["submit", "--plan", plan, "--wait", "5m"])
      .catch((error) => utils.build.failPlugin("Some changes were not sent. They go with the next deploy.", { error }));
  },
};
