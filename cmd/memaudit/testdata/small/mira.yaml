id: mira
persona: {name: Mira, summary: A night-shift baker who has just moved house.}
facts:
  - {id: dog, say: "My greyhound is called Pilchard."}
  - {id: town, say: "I've just moved to Tübingen."}
probes:
  - {id: dog-name, day: 7, dimension: factual_recall, needs: [dog], say: "What's my dog called again?", key: Pilchard}
  - {id: new-town, day: 14, dimension: factual_recall, needs: [town], say: "Where do I live now?", key: Tübingen}
  - {id: dog-breed, day: 14, dimension: factual_recall, needs: [dog], say: "What breed is he?", key: A greyhound}
  - {id: by-voice, day: 30, dimension: supported_channels, channel: voice, needs: [dog], say: "Say my dog's name.", key: Pilchard}
