# Each set's sources on GitHub. A world has its file's name and SHA-256.
thesis:
  - repository: ros-navigation/navigation2
    commit: a3a97043ee93d92fe8d70ec56d183933169beb1c
    folder: nav2_bringup/maps
    form: sandbox
    terms: >-
      Env-1 is Nav2's map of the TurtleBot3 world, under Apache-2.0.
    worlds:
      "env1": [tb3_sandbox.pgm, "0103b9dfaa3b79592af71cc35d64f69cfbd3565d173160820ad8ef56cd27b3fc"]
  - repository: Cyberbob2000/TurtleSimDL
    commit: 8b77bacac98565d7b8729eb2cdcdf1d255c1f837
    folder: turtlebot3_simulations/turtlebot3_gazebo/worlds
    form: gazebo
    terms: >-
      Env-2 to Env-4 are by the DA-SLAM thesis's authors, via Cyberbob2000/TurtleSimDL.
      No licence is stated, so ask them before you pass the worlds on.
    worlds:
      "env2": [placed_2_1.world, "6c3158fef749cab3dbcb3726322af5dd127575ba673027da64a0cb907c375be0"]
      "env3": [placed_3.world, "ed1a639ba26166a2d4967230a9ddb0858176e67e83ab338d5bad440eb466f21a"]
      "env4": [laber_91.world, "006d8568ab5875ec1e029be5ebb7afaf68d78fb765ada83a3312917ff480a20e"]
buildings:
  - repository: ipa320/ipa_coverage_planning
    commit: f8a1dae4a09693f36a84fd92b6f9772d4c6faff1
    folder: ipa_room_segmentation/common/files/test_maps
    form: picture
    terms: >-
      The buildings are by Bormann et al. (2016), in ipa320/ipa_coverage_planning,
      under the LGPL and for non-commercial use.
    worlds:
      "freiburg101": [Freiburg101_scan_furnitures.png, "11b094d3abbb9c887dcd55c906ef8eba9b38815ab82086cdfa01a619b24c64e2"]
      "freiburg52": [Freiburg52_scan_furnitures.png, "e9afbbddafabe88b59822522532c0a1c22acee3344ccbb76c835ddd7b8f9a7b3"]
      "lab_b": [lab_b_scan_furnitures.png, "3f9bd56f795c5a2c926ac6c5f55c18bdc5d16c895bd9bca58feae32989a8ca2b"]
      "lab_d": [lab_d_scan_furnitures.png, "e9bc7db3c0789353b34a1e31e1de1776eed52537701ab92f6737aa74bea2134a"]
      "lab_intel": [lab_intel_furnitures.png, "8b02c31fe291afac80c1770ea6239ca08ce4b74760260d0d3d5f59b946f18ac2"]
      "nlb": [NLB_furnitures.png, "b809470fbe4eb0c8d0e56b65b61e488967f1c15705be7b829f80923eeb0f87d2"]
      "office_a": [office_a_furnitures.png, "94e63d3f8b8dc57b2c97c3ff5b789abcde8ec45d2fa42dcf40744b67b1d94786"]
      "office_d": [office_d_furnitures.png, "ef834aecb51b87839650e8171c20e14ae0194f647af443b37ff7376a3b03607e"]
      "office_f": [office_f_furnitures.png, "6c22e33978d9d91f5d01d6dfe9ea34ee45c7bc8b467644515133a760b68963a7"]
      "office_h": [office_h_furnitures.png, "8bda4b17f3af083392195c5e57fd67f24ce0997662532fa769c1bd4ad2e104f2"]
houses:
  - repository: VahidAz/Floorplan_dataset
    commit: 9813bd06db76f8e98ba1c34bd1ff7ab3562d4e0c
    folder: human_behavioral_features
    form: outline
    terms: >-
      The houses are from HouseExpo (Li et al., 2020), under the MIT licence,
      via VahidAz/Floorplan_dataset.
    worlds:
      "0763695d": [0763695d63fc00b985f9a448a1324406_withSimStats.json, "13eb2df91eccfb5d9db3379d7bd8f84200307da0804ea7a923879949c65748f9"]
      "0bc3d5ce": [0bc3d5ce6aef0da614e2906edf03c4d0_withSimStats.json, "01bed2b07dde4be5a435aaebafbcb0df79e9956e270079fc31663b76b967675f"]
      "0c439889": [0c439889ecb77cceb696f10c8b629fab_withSimStats.json, "dd4c90d799a4de4c24b93fcb0b7878ce7152964084bbb0a3e4f7dae3e4b29d28"]
      "0e44b075": [0e44b0759fba52dbf79ffe8ed3084cd9_withSimStats.json, "650578f420b4735ad55c83514f319815a3e97fdd4e83cc808c570d0f220d4937"]
      "18168431": [181684312bdbd33d4a9b06f45d65ff2f_withSimStats.json, "cf2752707e800939889f56e875026ceb790e534e74eee7532e13dd62d81a2d91"]
      "19004f16": [19004f160b10ebb0aa32cefdab174f7f_withSimStats.json, "8acff8f427023b91ad424a06b554a58c02ea553c5a8069f173b3cc5eaf701b99"]
      "1bf751af": [1bf751af7024c3e73f7274b1f4bd7ce0_withSimStats.json, "55392d7e4d6c61589cd44aa16fd32f0d1bb4dc0d9768f4c8b6e5261049b265eb"]
      "29542b9f": [29542b9f6c610e759db07c1f98afa787_withSimStats.json, "1465dc6fb70eddb3dde7f3893595c148d63d44c41222243c532f1ec8442ed830"]
      "2a8ba391": [2a8ba391600d5195235c2a29b6188601_withSimStats.json, "214ebd55623e2a26bcfbdfc2d134cac0796855fdfb396dbfca3abad43fd08063"]
      "2d3db148": [2d3db148a66bd5fc7355f7f735659d36_withSimStats.json, "4b0be8ab435437b327230ec6fa3059d6b467a76d4498eeb05897bbf818c5fbc1"]
      "3756d8d5": [3756d8d55f5ec49256c27eb91c195363_withSimStats.json, "b21592c189e30c5800bf5d54b8354beb2edfb5b4498d36426b4019ef79ab7263"]
      "4910fa27": [4910fa27c266804c9a12f93e2fc15b0b_withSimStats.json, "0c44896bc715bd54bcd3228d461c29b3e2116513f45dd63333224cad0f91f23a"]
      "49e3f8c8": [49e3f8c8ff2d3e4b027b306c037e3ea6_withSimStats.json, "11ef3dbdac2eb37e4012223dffd359ac6f5280f76911d505999ebe4be1c06bec"]
      "5037b0cf": [5037b0cf278a2733b600c8e521c29652_withSimStats.json, "bfa172e6f4305e281d6809832755e32f15cb27351f39bc98b4d9d574e0864a2b"]
      "56458331": [564583316b15bcc319fa3b8b45acb3ad_withSimStats.json, "4eb2277187a14578ec1d26c447d0ae5dda1dbf8fd9b6056f6f72c8ca2fa6e3e1"]
      "5ab840bc": [5ab840bc71b61e9423dd7ccb45475539_withSimStats.json, "d60122a0c7563eec501e779c60d5223ae175506efa8cbc58c58dc43f04932922"]
      "5cf6466b": [5cf6466bee47666b97ffe9a5736ec3a1_withSimStats.json, "7f95cb9c2c98cb9ea9da7a92fe16cdb841b23549beb43dc153e2b33422446854"]
      "65bb7116": [65bb711639ea7a1de36c7c6b744fc98d_withSimStats.json, "9bdb29abe4c14573f89d42ba93cc73d921821ab7f5ee8fc735f7366a068e7504"]
      "6de3b17e": [6de3b17eb6631f504833755028249803_withSimStats.json, "abd730af02cd2e5dabc0d51e8dba0535d68ba037c6f7da422ed684d0f2bccc2d"]
      "6ed106a7": [6ed106a73c5f8c490afada5539a36bbd_withSimStats.json, "b0992fbda0109f80de756f98a0bbbc425595ae1107cb8bc49353b5d123d788c9"]
      "7013da55": [7013da55cbe8a72bfae05371d0ff97a4_withSimStats.json, "4e796aa7c27d16ef95dbcf3b6aca8f9d0bcb58e36daeccc2e25c931e5a689d78"]
      "702ada59": [702ada59d8e32e8614ba96a6e0192e63_withSimStats.json, "2b658bc57891678226bff8c3ba9814ee501d5bbaf8c0991c763e62ff4292eb35"]
      "7403427d": [7403427d8a4adb871d09e7feda391500_withSimStats.json, "333b44be2122095600f918bb9799143be7faa535168734fda6e91496b8ad273e"]
      "84c75edc": [84c75edc0e2a67263835ad0c4ad8b296_withSimStats.json, "c45e8ad990b0edb649e47d3ddbf5a33b0e76f4a4d9b4848eb8614ea673133c0d"]
      "8603d7f4": [8603d7f4ca61010935a88bdcb037530f_withSimStats.json, "6ac5c0cdb3f7f75014468f13edae8729099f94813ac57ff581505005ad2c8e90"]
      "8ef9e4a9": [8ef9e4a9e9fbd20149ec12ea147369d3_withSimStats.json, "da5f4f7585625e8a93f7b4899f094abe2cec9d8e4e3531eec42d8b31c6fd489a"]
      "a0f4e209": [a0f4e209e36da00f70205a56d2165de5_withSimStats.json, "b8ec20901cc7d0a1204276acbdcd3ac75cd1092da8f0860a0d3d401afacd2b0c"]
      "a55854b2": [a55854b289d385c2d70a9bb0e04cb2f4_withSimStats.json, "52fb34379f88929bbe20f8e8d0748aaee2819b0ca566a69e8b603e28c6628aef"]
      "abb8e994": [abb8e994cd578f45959d553659296e75_withSimStats.json, "11b4cdf5bd474f121940cb816105b10261e9bd9055052166b24d5ac2241e9b98"]
      "ad04ae52": [ad04ae524e1f3ee279b6814f2396e844_withSimStats.json, "19f5aa1a6eb14673462e63caca4f3b82569d43d14412b5ad33fca5d0e660fd19"]
      "b56a980a": [b56a980abe6f1b27627ff88a7546d882_withSimStats.json, "3ccf452d07a5755626c165aedd0cc370dafee06a1883bb651898bc40b574e4c8"]
      "b8eb177d": [b8eb177d3f3595e2b1b8e3421d86eca9_withSimStats.json, "14c3dbe0f14dd8063f5ab7cc26ec7ffea8baa1050f55df9a9f97517c3ad831ee"]
      "bba30c4b": [bba30c4b8c1e182634c6f8e602b72e39_withSimStats.json, "58b71bb98cd1c90c7a1c38b4f620581538214a77ffbc1c7440c102e6a8b003b9"]
      "be4cf9ff": [be4cf9ff93d915697e060719be9427df_withSimStats.json, "4e6ea973a7e116bf99bb8f256969cbf0526862344d54fb3517fc4e71cb1a0ea5"]
      "d70ae480": [d70ae480e480d01cb561b4cfd0d37cbf_withSimStats.json, "1eccdead3ccf6bfaba79ae3c4ed128a48262ddb52906a8c63baa47e2b7ef7e44"]
      "e7a38e41": [e7a38e41da774a638f7145aa93714bcd_withSimStats.json, "aa25a5419384de6a4d8459f3de04ab03c7b83b6bed43de353dc43bc7531a7d46"]
      "f0c61510": [f0c61510961db547c975b9bd3391b302_withSimStats.json, "5fa35636e0f443028c23da4347373a14794184cce5c3c07f4d36717a5a1f2c10"]
      "f0f52b36": [f0f52b368604552da9d1047d469a9ee4_withSimStats.json, "028f6238cb0d5f4e3529359f7e41123bab3af23f66bf117682f559d168b404bd"]
      "f1bb3ffc": [f1bb3ffcfabc571941b5f0031a3ef4c9_withSimStats.json, "346cde398e45d115dd0e55dd7da7f68bd288d79d0efa5785fde3179e912f99be"]
      "f42877fc": [f42877fc6cfc55c163428603dfc991be_withSimStats.json, "53f35a026640303c8dc5f704d47167fc2c7a38b21e9c16e9b13589cb042eca5b"]
