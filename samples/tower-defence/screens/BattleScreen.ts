import { Color, DrawableGameComponent, type GameTime, MathHelper, Mouse, type Point, type Vector3 } from 'cna-run'
import { controls } from '../../shared/controls.ts'
import type Skyhold from '../game.ts'
import { actions, CameraController, TileCursor } from '../input.ts'
import { Battle, type BattleEvent } from '../rules/Battle.ts'
import { STARTING_LIVES, TOWER_KINDS, TOWERS, type TowerKind, WAVES } from '../rules/balance.ts'
import { getTerrain, getTileCenter } from '../rules/island.ts'
import { BUTTONS, Hud, SCREEN_WIDTH } from '../view/Hud.ts'
import type { TileMarker } from '../view/SceneRenderer.ts'
import { MenuScreen } from './MenuScreen.ts'

/** The gameplay screen. Connects `battle` to input, rendering and audio. */
export class BattleScreen extends DrawableGameComponent<Skyhold> {
  readonly battle = new Battle((event, position) => this.#handleBattleEvent(event, position))
  readonly cursor = new TileCursor(this.game.scene.camera)
  selectedKind: TowerKind = 'ballista'
  readonly #cameraController = new CameraController(this.game.scene.camera)
  readonly #hud = new Hud(this.game.batch, this.game.assets, this.game.scene.camera, this.battle)
  /** Delays the result menu, so that the particle effects finish. */
  #secondsSinceEnd = 0

  override update({ elapsedGameTime: { totalSeconds: elapsedSeconds } }: GameTime): void {
    const { battle, game } = this
    this.#cameraController.update(elapsedSeconds)
    game.scene.update(elapsedSeconds)
    if (battle.state === 'won' || battle.state === 'lost') {
      this.#secondsSinceEnd += elapsedSeconds
      if (this.#secondsSinceEnd > 0.8) this.#showResultMenu(battle.state)
    } else if (controls.pause.wasPressed || !game.isActive) {
      this.#showPauseMenu()
    } else {
      this.cursor.update(elapsedSeconds, battle.towers)
      this.#handleInput()
      for (let remainingUpdates = actions.fastForward.isDown ? 3 : 1; remainingUpdates > 0; remainingUpdates--)
        battle.update(elapsedSeconds)
    }
  }

  override draw(): void {
    const tile = this.enabled ? this.cursor.tile : null
    this.game.scene.draw(this.battle, tile ? this.#createMarker(tile) : undefined)
    this.#hud.draw(this.selectedKind, tile)
  }

  #handleInput(): void {
    const {
      battle,
      cursor: { tile },
    } = this
    const clickPosition = Mouse.wasPressed('left') ? Mouse.getState().position : null
    const wasClicked = (button: keyof typeof BUTTONS) =>
      clickPosition !== null && BUTTONS[button].contains(clickPosition)

    const indexDelta = Number(actions.nextKind.wasPressed) - Number(actions.previousKind.wasPressed)
    const selectedKind =
      TOWER_KINDS.find((kind) => actions[kind].wasPressed || wasClicked(kind)) ??
      TOWER_KINDS[(TOWER_KINDS.indexOf(this.selectedKind) + indexDelta + TOWER_KINDS.length) % TOWER_KINDS.length]
    if (selectedKind !== this.selectedKind) this.game.assets.getSound('move')?.play()
    this.selectedKind = selectedKind

    if (actions.startWave.wasPressed || wasClicked('wave')) battle.startWave()
    if (!tile) return
    if (actions.sell.wasPressed) battle.sellTower(tile)
    else if ((clickPosition || controls.confirm.wasPressed) && !battle.buildTower(tile, selectedKind))
      this.game.assets.getSound('refuse')?.play()
  }

  #createMarker(tile: Point): TileMarker {
    const range = this.battle.getTower(tile)?.range ?? (getTerrain(tile) === '.' ? TOWERS[this.selectedKind].range : 0)
    return {
      position: getTileCenter(tile),
      range,
      color: this.battle.canBuild(tile, this.selectedKind) ? Color.White : Color.Tomato,
    }
  }

  #handleBattleEvent(event: BattleEvent, position: Vector3): void {
    const { scene, assets } = this.game
    const pan = MathHelper.clamp(scene.camera.projectToScreen(position).x / SCREEN_WIDTH - 0.5, -0.5, 0.5)
    scene.particles.emitBurst(event, position)
    assets.getSound(event)?.play(0.8, (Math.random() - 0.5) * 0.1, pan)
  }

  #showPauseMenu(): void {
    const resumeGame = () => this.game.screens.pop()
    const items = [{ label: 'Resume', onSelect: resumeGame }, ...this.#createExitItems()]
    const subtitle = `Wave ${Math.max(1, this.battle.waveNumber)} of ${WAVES.length}`
    this.game.screens.push(new MenuScreen(this.game, { heading: 'Paused', subtitle, items, onCancel: resumeGame }))
  }

  #showResultMenu(result: 'won' | 'lost'): void {
    const { lives, waveNumber } = this.battle
    const [heading, subtitle] =
      result === 'won'
        ? ['The island holds', `You kept ${lives} of ${STARTING_LIVES} lives`]
        : ['The keep has fallen', `You reached wave ${waveNumber} of ${WAVES.length}`]
    this.game.assets.getSound(result)?.play()
    this.game.screens.push(new MenuScreen(this.game, { heading, subtitle, items: this.#createExitItems() }))
  }

  #createExitItems() {
    return [
      { label: 'Start again', onSelect: () => this.game.startBattle() },
      { label: 'Back to the title', onSelect: () => this.game.showTitleScreen() },
    ]
  }
}
