# A multiplayer game's back end. Invented, model-written and model-labelled.
tables:
  account: id handle email countryCode regionId>region referrerId>account createdAt lastSeenAt deletedAt
  accountIdentity: id accountId>account platformId>platform externalRef linkedAt
  accountPref: accountId>account prefKey prefValue
  accountRename: id accountId>account oldHandle newHandle changedAt
  platform: id name storeCutPct
  region: id code name
  realm: id name regionId>region ruleset capacity openedAt mergedIntoId>realm
  clientBuild: id platformId>platform version releasedAt
  device: id fingerprint platformId>platform model gpu
  playSession: id accountId>account deviceId>device buildId>clientBuild startedAt endedAt avgPingMs
  crashDump: id sessionId>playSession zoneId>zone signature occurredAt
  hero: id accountId>account realmId>realm classId>heroClass factionId>faction name level xp zoneId>zone playedSecs createdAt
  heroGraveyard: id accountId>account classId>heroClass name level snapshot deletedAt
  heroClass: id name combatRole
  heroStat: heroId>hero statKey statValue
  heroAbility: heroId>hero abilityId>abilityDef rank slotted
  abilityDef: id classId>heroClass name cooldownMs manaCost unlockLevel
  faction: id name
  zone: id name minLevel maxLevel pvpEnabled
  itemDef: id name kindId>itemKind rarityId>rarity requiredLevel vendorPrice tradable
  itemKind: id name parentId>itemKind
  rarity: id name tier colour
  itemWeapon: itemDefId>itemDef minDamage maxDamage swingMs twoHanded
  itemArmour: itemDefId>itemDef slot defence
  itemCosmetic: itemDefId>itemDef collectionName dyeable
  itemInstance: id itemDefId>itemDef ownerId>hero quantity durability equipped acquiredAt
  itemInstanceBackup: id itemDefId>itemDef ownerId>hero quantity takenAt
  recipe: id outputId>itemDef profession skillNeeded
  recipeInput: recipeId>recipe itemDefId>itemDef quantity
  craftLog: id heroId>hero recipeId>recipe succeeded craftedAt
  creatureDef: id name zoneId>zone level hitPoints isBoss lootTableId>lootTable
  lootTable: id label rolls
  lootEntry: id lootTableId>lootTable itemDefId>itemDef chance
  questDef: id title zoneId>zone prerequisiteId>questDef xpReward repeatable
  questReward: questId>questDef itemDefId>itemDef quantity
  questProgress: id heroId>hero questId>questDef acceptedAt completedAt abandonedAt
  dungeon: id name zoneId>zone partySize
  dungeonRun: id dungeonId>dungeon difficulty startedAt clearedAt wipes
  dungeonRunMember: runId>dungeonRun heroId>hero damageDone healingDone deaths
  achievementDef: id name points hidden
  achievementUnlock: accountId>account achievementId>achievementDef unlockedAt
  guild: id name tag realmId>realm leaderId>hero foundedAt disbandedAt
  guildRank: id guildId>guild title canWithdraw
  guildMember: guildId>guild heroId>hero rankId>guildRank joinedAt
  guildInvite: id guildId>guild inviteeId>hero senderId>hero state sentAt
  guildVaultLog: id guildId>guild heroId>hero itemDefId>itemDef goldDelta quantityDelta at
  friendship: accountId>account friendId>account since
  blockList: accountId>account blockedId>account since
  chatLine: id senderId>hero channel body filtered sentAt
  mail: id senderId>hero recipientId>hero subject gold sentAt readAt
  season: id name startsAt endsAt
  pvpMode: id name teamSize ranked
  pvpMap: id name inRotation
  pvpMatch: id modeId>pvpMode mapId>pvpMap seasonId>season regionId>region startedAt durationSecs
  pvpMatchArchive: id modeId>pvpMode seasonId>season startedAt summaryJson
  pvpSide: id matchId>pvpMatch colour score won
  pvpSeat: id sideId>pvpSide heroId>hero kills deaths assists ratingDelta leftEarly
  pvpTicket: id heroId>hero modeId>pvpMode queuedAt matchedAt cancelledAt
  pvpStanding: heroId>hero seasonId>season modeId>pvpMode leagueId>pvpLeague rating wins losses
  pvpLeague: id name minRating
  currency: id name premium
  wallet: id accountId>account currencyId>currency balance
  walletEntry: id walletId>wallet reasonId>walletReason delta staffId>staff at
  walletReason: id label
  auctionLot: id sellerId>hero itemDefId>itemDef quantity buyout listedAt soldAt buyerId>hero finalPrice
  auctionBid: id lotId>auctionLot bidderId>hero amount at
  shopOffer: id name priceUsd availableFrom availableTo createdBy>staff
  shopOfferContent: offerId>shopOffer itemDefId>itemDef currencyId>currency quantity
  shopOrder: id accountId>account platformId>platform promoId>shopPromo totalUsd state placedAt
  shopOrderLine: id orderId>shopOrder offerId>shopOffer quantity paidUsd giftedToId>account
  shopRefund: id orderId>shopOrder amountUsd isChargeback handledBy>staff at
  shopPromo: id code percentOff creatorName expiresAt
  passTier: id seasonId>season tierNo xpNeeded rewardId>itemDef premiumOnly
  passProgress: accountId>account seasonId>season tierReached premium
  modReport: id reporterId>account targetId>account categoryId>modCategory matchId>pvpMatch chatLineId>chatLine filedAt reviewedBy>staff reviewedAt outcome
  modCategory: id name severity
  modSanction: id accountId>account categoryId>modCategory kind issuedBy>staff startsAt endsAt
  modAppeal: id sanctionId>modSanction filedAt decidedBy>staff overturned
  modDetection: id sessionId>playSession detector confidence at
  supportTicket: id accountId>account topic assigneeId>staff openedAt solvedAt satisfaction
  staff: id displayName team active
  experiment: id name startedAt endedAt ownerId>staff
  experimentArm: id experimentId>experiment name isControl
  experimentAssignment: armId>experimentArm accountId>account assignedAt
  featureFlag: id name enabled updatedBy>staff
  localeString: stringKey locale text
  outboxEvent: id topic payload publishedAt
  migrationLock: id lockedAt
questions:
  - ask: "Which class wins most in ranked this season?"
    reads: heroClass hero pvpSeat pvpSide pvpMatch pvpMode season
  - ask: "For each platform, list its name, the number of paying players in March, the gross revenue from completed purchases, the amount refunded, the revenue left after the store's share, and the average spend per payer."
    reads: platform shopOrder shopRefund
  - ask: "Provide the details, including handle, email, sign-up date and last login, of the players who have played on the same machine as somebody permanently banned for Cheating. Leave out players who are themselves under a ban and those who deleted their account, show how many machines they share, and put the most recently seen first."
    reads: account playSession modSanction modCategory
  - ask: "What drops the Emberfang Blade, and where?"
    reads: itemDef lootEntry creatureDef zone
  - ask: "For each active guild, give its name, its server, the leader's character name, the number of members, their average level, and the number of members whose owner has logged in during the past week."
    reads: guild realm guildMember hero account
  - ask: "For Legendary items sold between players on the Stormhollow server in the last eight weeks, show the item name and, for each week, the number sold and the median price per unit, with the percentage change from the week before. Exclude sales where the buyer and the seller belong to the same player, and order by item and week."
    reads: auctionLot itemDef rarity hero realm
  - ask: "Which missions in the Whispering Fen do people give up on most?"
    reads: questProgress questDef zone
  - ask: "For each moderator, list their name and team, the number of player reports they reviewed last month, the average hours to review, the number of penalties they issued, and how many of those were overturned on appeal."
    reads: staff modReport modSanction modAppeal
  - ask: "For the 'Shorter tutorial' test, compare the variants on the number of players, the percentage who came back to play on the seventh day after assignment, and the average real-money spend in their first 30 days. Count only completed purchases, exclude deleted accounts, round to two decimals, and list the control group first."
    reads: experiment experimentArm experimentAssignment account playSession shopOrder
  - ask: "How long are people waiting for a 3v3 game in the evenings?"
    reads: pvpTicket pvpMode
  - ask: "For each client version and platform, show the release date, the number of sessions, the number of crashes, the crashes per thousand hours played, and the graphics card that appears in the most crashes."
    reads: clientBuild platform playSession crashDump device
  - ask: "Provide the details, including character name, class, guild name, rating, wins and losses, of the top 50 characters in the Diamond league for the Duel mode in the season 'Age of Ash'. Include those without a guild, skip anyone with fewer than 30 games, and break ties in rating by the higher win rate."
    reads: pvpStanding pvpLeague pvpMode season hero heroClass guildMember guild
  - ask: "Where is all the gold coming from this week?"
    reads: walletEntry walletReason wallet currency
  - ask: "For each dungeon and difficulty, list the name, the number of attempts, the percentage cleared, the average minutes to clear, the average number of wipes, and the average deaths of characters in the tank role."
    reads: dungeon dungeonRun dungeonRunMember hero heroClass
  - ask: "List the store bundles that contain a cosmetic from the 'Frostfall' collection, with the bundle name, the list price, the units sold in December 2024, the revenue, and the share bought as gifts. Count completed orders only, leave out any that were later charged back, and sort by revenue with a cumulative percentage."
    reads: shopOffer shopOfferContent itemCosmetic shopOrderLine shopOrder shopRefund
  - ask: "Who used to be called NightOwl77?"
    reads: accountRename account
  - ask: "For each season, give its name, the number of players who took part in the battle pass, the percentage who had the paid version, the average tier reached, and the number who reached the final tier."
    reads: season passProgress passTier
  - ask: "Find characters who took more than 100,000 gold out of their guild's bank within seven days of joining. Show the character name, the player's handle, the guild name, their rank title and the total withdrawn. Exclude guild leaders and guilds that have disbanded, and sort by the amount withdrawn, largest first."
    reads: guildVaultLog guildMember guildRank guild hero account
  - ask: "Does the red team have an advantage on any map?"
    reads: pvpSide pvpMatch pvpMap
  - ask: "For each alchemy recipe, list the name of the item it makes, the skill required, the number of different ingredients, their total cost at vendor prices, the number of attempts last month and the success rate."
    reads: recipe recipeInput itemDef craftLog
  - ask: "Provide the details, including the message text, the channel, the time sent and the sender's character name, of the chat messages that were reported for Harassment in the past 14 days and that the filter did not catch. Keep only reports nobody has reviewed, count the reports for each message, and show the most reported first."
    reads: modReport modCategory chatLine hero
  - ask: "Which streamers' discount codes made us the most money?"
    reads: shopPromo shopOrder
  - ask: "For each two-handed weapon, show its name, its rarity, its damage per second, the level it requires, the number of copies in existence, and the number currently equipped by level 60 characters."
    reads: itemWeapon itemDef rarity itemInstance hero
  - ask: "Show daily active players for each day of February 2025 by region name, together with a seven-day moving average and the average latency. Ignore sessions shorter than one minute and any session flagged by anti-cheat with a confidence above 0.9. Round the averages to whole numbers and order by region and date."
    reads: playSession account region modDetection
  - ask: "What are the ten rarest trophies that aren't secret?"
    reads: achievementDef achievementUnlock
  - ask: "For each server and faction, list their names, the number of characters, the number at level 60, the average hours played, and the faction's share of that server's population as a percentage."
    reads: realm faction hero
  - ask: "List the members of the Support team who manually granted more than 5,000 in premium currency during the last quarter. Give their name, the total granted, the number of different players who received it, and how many of those players had never opened a help request. Ignore deductions and sort by the total descending."
    reads: staff walletEntry wallet currency supportTicket
  - ask: "At what level do people usually delete their characters?"
    reads: heroGraveyard
  - ask: "For each Warden skill, list its name, its cooldown, its mana cost, the level at which it unlocks, the number of characters who have learned it, their average rank in it, and the percentage who keep it slotted."
    reads: abilityDef heroClass heroAbility
  - ask: "Among players who signed up in January 2025, group them by whether they have no friends, one to four, or five and more. For each group give the number of players, the average hours played in sessions and the percentage seen in the last 30 days. Exclude those who turned on the 'appear offline' setting, and round to one decimal."
    reads: account friendship playSession accountPref
  - ask: "Which players rage-quit more than five matches yesterday?"
    reads: pvpSeat pvpSide pvpMatch hero account
  - ask: "For each help request topic, show the number opened this year, the average hours to solve, the average satisfaction score, and the number that came from players who have spent over 500 dollars with us."
    reads: supportTicket shopOrder
