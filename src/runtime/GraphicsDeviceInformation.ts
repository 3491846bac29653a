import { EventArgs } from '../core/GameEvent.ts'
import { GraphicsAdapter, GraphicsProfile, PresentationParameters } from '../graphics/index.ts'

/** The settings for the next reset of the graphics device. */
export class GraphicsDeviceInformation {
  /** The graphics adapter, which identifies the display. */
  adapter = GraphicsAdapter.DefaultAdapter
  /** Reported by the device. The profile's limits are not enforced. */
  graphicsProfile = GraphicsProfile.Reach
  /** The back buffer and presentation settings. */
  presentationParameters = new PresentationParameters()

  /** Returns a copy with cloned `presentationParameters`. */
  clone(): GraphicsDeviceInformation {
    const presentationParameters = this.presentationParameters.clone()
    return Object.assign(new GraphicsDeviceInformation(), this, { presentationParameters })
  }
}

/** Lets a `preparingDeviceSettings` handler change the settings before they are applied. */
export class PreparingDeviceSettingsEventArgs extends EventArgs {
  /** The settings to apply. A handler may mutate them. */
  readonly graphicsDeviceInformation: GraphicsDeviceInformation

  constructor(graphicsDeviceInformation: GraphicsDeviceInformation) {
    super()
    this.graphicsDeviceInformation = graphicsDeviceInformation
  }
}
